"""Common given names of many languages. One is evidence of a person; the lack of one is none.

Names that are also everyday words, such as "Will" or "May", are left out.
"""

_BY_LANGUAGE = {
    "English": "aaron abby abigail adam adrian aidan alan albert alex alexa alexander alexandra alexis alice alicia "
    "alison allison alyssa amanda amber amelia amy andrea andrew andy angela ann anna anne annie anthony arthur ashley "
    "barbara barry becky ben benjamin beth betty bob bonnie brad bradley brandon brenda brendan brett brian brittany "
    "brooke bruce bryan caitlin caleb cameron carl carly carol caroline carolyn carrie catherine chad charles charlie "
    "charlotte cheryl chloe chris christian christina christine christopher cindy claire cody colin connor corey "
    "courtney craig cynthia dan dana daniel danielle danny darren dave david debbie deborah denise dennis derek diana "
    "diane dominic donald donna doug douglas dylan ed eddie edward eleanor elizabeth ella ellen ellie elliot emily "
    "emma eric erica erin ethan evan fiona frances francis frank fred gareth gary gavin gemma geoff george georgia "
    "gordon graham greg gregory hannah harriet harry heather helen henry holly howard hugh ian isaac isabel isabella "
    "jack jackie jacob jacqueline jake james jamie jane janet jared jason jay jeff jeffrey jen jenna jennifer jenny "
    "jeremy jerry jess jesse jessica jill jim jimmy jo joan joanna joanne joe joel john jon jonathan jordan joseph "
    "josh joshua judith judy julia julian julie justin karen kate katherine kathleen kathryn kathy katie kayla keith "
    "kelly kelsey ken kenneth kevin kim kimberly kristen kristin kristina kyle larry laura lauren lawrence leah lee "
    "leo leslie lewis liam lily linda lindsay lindsey lisa liz lori louis louise lucy luke lynn madeline madison "
    "maggie marcus margaret maria marie marilyn mark martha martin mary matt matthew max megan meghan melanie melissa "
    "michael michelle mike mitchell molly monica nancy naomi natalie natasha nathan neil nicholas nick nicola nicole "
    "nigel noah oliver olivia owen pamela patricia patrick paul paula pete peter phil philip phillip rachel ralph "
    "randy ray raymond rebecca richard rick rob robert robin rodney roger ron ronald rory ross roy russell ruth ryan "
    "sally sam samantha samuel sandra sara sarah scott sean seth shane shannon sharon shaun shawn sheila simon sophia "
    "sophie stacy stephanie stephen steve steven stuart sue susan suzanne tara taylor ted teresa terry theresa thomas "
    "tiffany tim timothy tina toby todd tom tony tracy travis trevor tyler valerie vanessa victor victoria vincent "
    "walter wayne wendy william zach zachary zoe",
    "German, Dutch and Nordic": "anders andreas anja anke annette annika antje antti astrid axel bas bastian bernd "
    "bernhard bettina birgit bjørn björn britta carsten christiane christoph claudia cornelia dieter dirk elisabeth "
    "erik eva fabian felix florian franz franziska fredrik friedrich georg gerhard hanna hans harald heike heiko "
    "heinz helmut hendrik henrik holger ines ingrid jakob jan jana jens jeroen joachim jochen johan johanna johannes "
    "jonas joost jörg josef juha jukka jürgen kai karin karl katharina kathrin katja katrin kerstin kirsten klaus "
    "kristian lars lea lena lukas maarten magnus maja manfred manuela marc marcel marco mari marion markus martina "
    "mathias mats matthias maximilian mette michaela mikael mikko moritz nadine niels niklas nils nina norbert olaf "
    "ole petra philipp pieter rainer ralf reinhard roland rolf sabine sabrina sander sanne sascha sebastian silke "
    "simone sonja søren stefan stefanie steffen stephan susanne sven tanja thorsten timo tobias torsten ulrich ulrike "
    "ursula uwe verena volker werner willem wolfgang wouter",
    "Romance": "adriana agnès alain alberto alejandra alejandro alessandra alessandro alexandre alfonso álvaro ana "
    "andré andrei andrés antoine antonio antónio aurélie beatriz benoît bernard bruno camila camille carla carlo "
    "carlos carmen carolina cécile céline chiara christophe clara claude claudio cristina daniela daniele davide denis "
    "diego dominique eduardo elena elisa élise emmanuel enrico enrique éric fabio fabrice federica federico felipe "
    "fernanda fernando francesca francesco francisco françois françoise frédéric gabriel gabriela gabriele gérard "
    "gilles giorgio giovanni giulia giuseppe gonzalo guillaume guillermo gustavo hélène henri hugo ignacio inés ioana "
    "irene isabelle jacques jaime javier jean jérôme jesús joana joão jordi jorge josé juan juliana julien juliette "
    "julio laurent lorenzo luc luca lucas lucía luigi luis luís luisa luiz manuel marcelo marcos maría mariana marina "
    "mario marta massimo mathieu mathilde matteo mauro michel michele miguel mihai natalia nathalie nicolas olivier "
    "óscar pablo paola paolo pascal pauline paulo pedro philippe pierre pietro pilar rafael ramón raquel raúl renata "
    "ricardo riccardo roberta roberto rodrigo romain rosa rubén rui salvatore santiago sébastien sergio silvia sofia "
    "sofía sonia stefano stéphane susana sylvie thierry tiago valentina valeria véronique xavier yves",
    "Slavic, Hungarian and Greek": "agnieszka aleksandra alexei andrzej anton attila boris dimitris dmitry ewa gábor "
    "giorgos grzegorz igor irina istván ivan ivana jakub jelena jiří katarzyna krzysztof lászló łukasz maciej "
    "magdalena małgorzata marcin marek marko mateusz michal michał milan monika nikola nikos oleg olga ondřej pavel "
    "paweł péter petr piotr sergei tamás tatiana tomáš tomasz vladimir wojciech zoltán",
    "Cyrillic": "александр александра алексей алена алина алиса анастасия анатолий андрей андрій анна антон артем "
    "артём борис вадим валентина валерий валерия василий вера виктор виктория виталий владимир владислав володимир "
    "галина георгий глеб григорий дарья денис дмитрий дмитро евгений евгения егор екатерина елена елизавета иван игорь "
    "илья ирина ірина катерина кирилл константин ксения лариса людмила максим маргарита марина мария марія михаил "
    "надежда наталия наталья никита николай нина оксана олег олександр олена ольга павел петр полина роман светлана "
    "сергей сергій софья станислав татьяна тетяна юлия юлія юрий яна",
    "Arabic, Persian, Turkish and Hebrew": "abdul abdullah ahmad ahmed ahmet aisha ali amir amira avi aylin ayşe burak "
    "cem deniz elif emre fatih fatima fatma hakan hamid hasan hassan hussein ibrahim imran karim kemal khaled khalid "
    "layla leila mahmoud mariam maryam mehmet merve mohamed mohammad mohammed moshe muhammad murat mustafa nadia noa "
    "omar ömer osman rami rana reza salman samir serkan syed tariq yael yasmin yossi yusuf zainab zeynep",
    "Arabic and Persian script": "أحمد احمد أسامة أسماء أشرف أمل أميرة أيمن إبراهيم ابراهيم إسلام إيمان آية بسمة جمال "
    "حسام حسن حسين خالد داليا دعاء دينا رانيا رشا ريم زينب سارة سامح سامي سعيد سلمى سمير شريف شيماء طارق عادل عبد "
    "عبدالله علاء علي عماد عمر عمرو فاطمة كريم ليلى ماجد محمد محمود مروة مريم مصطفى منى ناصر نور هاني هبة هدى هشام "
    "وائل وليد ياسر ياسمين يوسف امیر حسین حمید رضا زهرا سارا سعید علی علیرضا فاطمه مجید محسن مریم مهدی نرگس",
    "Hebrew script": "אבי אורי איתי אלון אמיר גיל דוד דנה דני דניאל יאיר יואב יובל יונתן יוסי יעל ליאור מיכל משה נועה "
    "עומר עמית ענת רון רונית שירה תמר",
    "Devanagari": "अजय अनिल अभिषेक अमित आशीष दीपक नेहा पूजा प्रिया मनीष मनोज रवि राजेश राहुल रोहित विकास संजय सुनील",
    "South and East Asian, African": "abhishek aditi aditya agus ajay akira amit anand anil anita anjali ankit arjun "
    "arun ashish ashok ayu budi chinedu deepak dewi divya emeka gaurav hiroshi kenji kiran krishna kwame manish manoj "
    "maya meera mohan neha ngozi nikhil nitin pooja pradeep prakash prashant priya priyanka putri rahul raj rajesh "
    "rakesh ramesh ravi rohan rohit sachin sandeep sanjay satoshi shreya sipho siti sneha sunil sunita suresh swati "
    "takashi thabo tunde varun vijay vikram vinod vivek wei yuki",
}
GIVEN_NAMES = frozenset(" ".join(_BY_LANGUAGE.values()).split())
